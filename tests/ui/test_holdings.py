from cachetools import TTLCache

from bpnn.ui.framework import holdings
from bpnn.ui.framework.holdings import Holdings, exchange, free_the_abandoned


def test_holdings_wait_five_minutes_for_their_tab_and_for_as_long_as_it_is_there(monkeypatch):
    now, connected = [0], {"staying"}
    monkeypatch.setattr(holdings, "_by_token", TTLCache(9, holdings.KEPT_SECONDS, lambda: now[0]))
    monkeypatch.setattr(holdings, "is_connected", connected.__contains__)
    staying, prompt, late = Holdings("staying"), Holdings("prompt"), Holdings("late")
    for now[0] in range(30, 301, 30):
        free_the_abandoned()
    assert exchange(Holdings("new"), prompt.token) is prompt
    assert exchange(Holdings("stranger"), "a guess") not in (staying, prompt, late)
    for now[0] in range(330, 601, 30):
        free_the_abandoned()
    assert exchange(Holdings("newer"), late.token) is not late
    assert exchange(Holdings("newest"), staying.token) is staying
