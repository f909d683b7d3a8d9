"""`mlfigs watch`: a build on every save, and a page that follows it."""
