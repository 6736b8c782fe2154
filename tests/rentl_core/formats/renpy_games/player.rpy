# Plays The Question to an ending, looks at the save screen, switches language, and notes what it saw.

init 1000 python:
    import json, os

    # Plain Python, since the engine rolls its own lists and dictionaries back.
    seen = json.loads('{"dialogue": [], "menus": []}')

    def texts_on(screen):
        found = []
        renpy.get_screen(screen).visit_all(lambda each: found.append(each.get_all_text()) if isinstance(each, Text) else None)
        return found

    def shoot(name):
        renpy.screenshot(os.path.join(config.basedir, name + ".png"))

    def finish(**more):
        with open(os.path.join(config.basedir, "seen.json"), "w") as file:
            json.dump(dict(seen, **more), file)
        renpy.quit()

    def switch_back():
        buttons = []
        renpy.get_screen("rentl_languages").visit_all(lambda each: buttons.append(each) if isinstance(each, Button) else None)
        renpy.run(buttons[0].action)

    def step():
        if renpy.get_screen("save"):
            shoot("save")
            seen["save"] = texts_on("save")
            return renpy.run(Return())
        elif renpy.get_screen("preferences") and _preferences.language:
            seen["font"] = style.say_dialogue.font
            switch_back()
        elif renpy.get_screen("preferences"):
            finish(font_after=style.say_dialogue.font)
        elif renpy.get_screen("main_menu") and seen["dialogue"]:
            renpy.run(ShowMenu("preferences"))
        elif renpy.get_screen("main_menu"):
            shoot("menu")
            seen["started_in"] = _preferences.language
            finish() if _preferences.language is None else renpy.run(Start())
        elif renpy.get_screen("choice"):
            seen["menus"].append(texts_on("choice"))
            return renpy.run(renpy.get_screen("choice").scope["items"][0].action)
        elif len(seen["dialogue"]) == 12 and "save" not in seen:
            renpy.run(ShowMenu("save"))
        elif renpy.get_screen("say") and _last_say_what:
            seen["dialogue"].append(renpy.get_widget("say", "what").get_all_text())
            if len(seen["dialogue"]) == 12:
                shoot("dialogue")
                renpy.save("1-1")
            return True

    def give_up(short, full, path):
        with open(os.path.join(config.basedir, "seen.json"), "w") as file:
            json.dump({"exception": full}, file)
        os._exit(1)

    config.exception_handler = give_up
    config.performance_test = False
    config.always_shown_screens.append("player")
    _preferences.transitions = 0

screen player():
    timer 0.02 repeat True action Function(step, _update_screens=False)
