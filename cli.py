"""Run the rcm command from a checkout."""

from rcm_rules.commands import main

if __name__ == "__main__":
    raise SystemExit(main())
