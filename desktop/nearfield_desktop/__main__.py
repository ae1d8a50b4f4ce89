from nearfield_desktop.cli import main

raise SystemExit(main())
