"""Where classes are kept. This loads no database library, so that a page can say it before any class exists."""

import os
from pathlib import Path

from platformdirs import user_data_path

# Set by Heroku, Google Cloud Run, Hugging Face Spaces, Render and Railway, whose disks are wiped unless one is added.
_PASSING_HOSTS = ("DYNO", "K_SERVICE", "SPACE_ID", "RENDER", "RAILWAY_ENVIRONMENT_ID")


def named_url() -> str:
    return os.environ.get("BPNN_DATABASE_URL", "").strip()


def default_file() -> Path:
    return user_data_path("bpnn", appauthor=False) / "classes.sqlite"


def may_be_wiped(host: str) -> bool:
    """`host` is the name that the app was reached by. Community Cloud keeps its apps under /mount/src."""
    is_cloud = host.endswith(".streamlit.app") or Path(__file__).is_relative_to("/mount/src")
    return not named_url() and (is_cloud or any(name in os.environ for name in _PASSING_HOSTS))
