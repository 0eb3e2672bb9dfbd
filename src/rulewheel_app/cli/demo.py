"""`rulewheel demo`."""


def demo() -> None:
    """See it work: from sample corrections to a rule that catches a new mistake."""
    from rulewheel_app.demo.tour import give_tour

    give_tour()
