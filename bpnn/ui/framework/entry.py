"""The script that Streamlit runs for every click."""

if __name__ == "__main__":  # worker processes import this file too, and must not load Streamlit
    from bpnn.ui.framework.navigation import navigation

    navigation().run()
