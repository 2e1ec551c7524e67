"""All that decides who owns, keeps and frees an object, and what a call refuses."""
