# The game has no art: colours and text are all that it draws.

define config.name = _("The Night Post")
define config.save_directory = "rentl-night-post"
define config.screen_width = 1280
define config.screen_height = 720
define config.quit_action = Quit(confirm=False)
define config.game_menu_action = MainMenu(confirm=False)

image night = Solid("#1d2340")
image sea = Solid("#16394a")
image oven = Solid("#4a2f20")
image dawn = Solid("#5c4160")

style default:
    size 30

style button_text:
    idle_color "#d8d8e8"
    hover_color "#f2c879"
    selected_color "#f2c879"

style button:
    background None
    xalign 0.5

screen say(who, what):
    window id "window":
        background "#0008"
        yalign 1.0
        ysize 220
        padding (120, 30)

        vbox:
            spacing 10
            if who is not None:
                text who id "who"
            text what id "what"

screen choice(items):
    vbox:
        align (0.5, 0.35)
        spacing 24
        for item in items:
            textbutton item.caption action item.action

screen main_menu():
    tag menu
    add "night"

    vbox:
        align (0.5, 0.4)
        spacing 24
        text config.name size 64 xalign 0.5
        textbutton _("Start the game") action Start()
        textbutton _("Leave the game") action Quit(confirm=False)

label main_menu:
    call screen main_menu
    return
