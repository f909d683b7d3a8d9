"""From a laid-out picture to frames, and from frames to GIF, WebP and MP4."""
