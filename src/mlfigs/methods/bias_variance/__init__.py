"""Models fitted to many training sets, and their error split into its terms."""
