from relatum._cli.app import run

run()
