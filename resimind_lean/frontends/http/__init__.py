"""`serve`: the tools over HTTP, Kimina Lean Server's protocol, and the web page."""
