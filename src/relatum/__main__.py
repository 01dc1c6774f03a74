from relatum._cli.app import main

main()
