"""Events, decisions, learning and checks. Nothing here touches a store, a clock or a model."""
