from gitcontribute_server.cli.main import main

main()
