from bpnn.ui.course import board
from bpnn.ui.framework.frame import page

with page("board", board.BoardState, "", {}) as screen:
    board.show(screen)
