import sys

from ocsl.cli.main import main

sys.exit(main())
