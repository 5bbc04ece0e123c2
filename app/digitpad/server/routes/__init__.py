"""A module for each group of routes. `app.ROUTERS` lists them."""
