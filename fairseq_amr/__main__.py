from fairseq_amr.cli.main import main

raise SystemExit(main())
