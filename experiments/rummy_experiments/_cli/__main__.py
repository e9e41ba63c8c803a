from rummy_experiments._cli import main

main()
