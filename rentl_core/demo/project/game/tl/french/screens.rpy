
translate french strings:

    # game/screens.rpy:3
    old "The Night Post"
    new ""

    # game/screens.rpy:55
    old "Start the game"
    new ""

    # game/screens.rpy:56
    old "Leave the game"
    new ""

