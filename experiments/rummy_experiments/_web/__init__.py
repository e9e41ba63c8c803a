"""The card table in the browser. The server holds the rules, and the page in `static` only draws and asks."""
