from bpnn.ui.course import teach
from bpnn.ui.framework.frame import page

with page("teach", teach.TeachState, "", {}) as screen:
    teach.show(screen)
