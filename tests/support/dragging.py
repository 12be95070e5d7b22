"""A mouse and a finger on the pictures that can be dragged."""


def handle(page, name):
    return page.locator(f'[data-drag="{name}"][tabindex]')


def middle(element):
    place = element.bounding_box()
    return place["x"] + place["width"] / 2, place["y"] + place["height"] / 2


def on_plot(page, kind, plot, x, y):
    """Where the point (x, y) of a plot is on the screen."""
    area = page.locator(f".plot.{kind} .area").bounding_box()
    return area["x"] + area["width"] * plot.x(x) / 1000, area["y"] + area["height"] * plot.y(y) / 1000


class Pointer:
    """Real input events: the mouse's or, on a phone, a finger's."""

    def __init__(self, page, finger=False):
        self.page, self.touch = page, page.context.new_cdp_session(page) if finger else None

    def _touch(self, kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        self.touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def press(self, place):
        self.place = place
        if self.touch:
            self._touch("touchStart", place)
        else:
            self.page.mouse.move(*place)
            self.page.mouse.down()

    def move(self, to, steps=8):
        start, self.place = self.place, to
        for step in range(1, steps + 1):
            place = [a + (b - a) * step / steps for a, b in zip(start, to, strict=True)]
            if self.touch:
                self._touch("touchMove", place)
            else:
                self.page.mouse.move(*place)

    def release(self):
        if self.touch:
            self._touch("touchEnd")
        else:
            self.page.mouse.up()

    def drag(self, start, to):
        self.press(start)
        self.move(to)
        self.release()


def watch_traffic(page):
    """Reloads the page, and returns a list that gets the size of each message on its socket, in either direction."""
    sizes = []

    def opened(socket):
        for event in ("framesent", "framereceived"):
            socket.on(event, lambda payload: sizes.append(len(payload)))

    page.on("websocket", opened)
    page.reload()
    return sizes
