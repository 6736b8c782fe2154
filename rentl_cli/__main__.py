from rentl_cli.main import main

main()
