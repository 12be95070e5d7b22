"""What `streamlit run` starts. Each visit then runs bpnn/ui/framework/entry.py."""

import streamlit as st

from bpnn.ui.framework import server

app = st.App(server.ENTRY, lifespan=server.lifespan, middleware=server.middleware())
