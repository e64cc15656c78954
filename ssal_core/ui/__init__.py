"""Charts and widgets: the only part of the core that imports Streamlit."""
