"""Pictures painted frame by frame in one palette, and encoded as GIF, WebP and MP4."""
