"""What a picture is made of: marks on panels, laid out on a page."""
