from bpnn.ui.course import joining
from bpnn.ui.framework.frame import page

with page("join", joining.JoinState, "", {}) as screen:
    joining.show(screen)
