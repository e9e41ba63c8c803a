"""A package, so that its tests share one browser, which is closed before other tests need an event loop."""
