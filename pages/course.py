from bpnn.ui.course import alone
from bpnn.ui.framework.frame import page

with page("course", alone.CourseState, "", {}) as screen:
    alone.show(screen)
