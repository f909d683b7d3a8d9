import sys

from mlfigs.cli import main

sys.exit(main())
