from rulewheel_app.cli.main import main

main()
