import sys

from adaboost_ref.cli import main

sys.exit(main())
