"""The reader's Experiment, the actions that change it, and the figures that show it.

action -> Experiment -> Scene (model and trace) -> figure -> HTML
"""
