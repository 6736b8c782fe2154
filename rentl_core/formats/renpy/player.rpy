# Put into a copy of a game: the command `rentl_play FOLDER SECONDS PATIENCE MOST_CLICKS` plays it, and reports into
# that folder. Ren'Py 7 runs this with Python 2.

init 999 python hide:
    import atexit, json, os, sys, time, traceback, webbrowser

    SCREEN_WAIT_S, GRACE_S, MOST_FAULTS, ANSWERS = 3, 10, 50, ("Alex", "1")
    MENU, SAVE, PREFERENCES = "the main menu", "the save screen", "the preferences"

    # From JSON, since the engine tracks its own lists and dictionaries for rollback.
    seen = json.loads('{"lines": {}, "choices": [], "places": {}, "faults": [], "waits": [], "endings": 0, "clicks": 0, "fonts": []}')
    now = json.loads('{"menu": null, "last_news": 0, "taken": {}, "starts": 0, "written": 0}')

    def write():
        now["written"] = time.time()
        with open(os.path.join(now["folder"], "played.json"), "wb") as file:
            file.write(json.dumps(seen).encode("ascii"))

    def statement():
        return renpy.game.script.lookup(renpy.game.context().current)

    def file_and_line():
        return u"{}:{}".format(statement().filename, statement().linenumber)

    def place():
        """Named alike in every language."""
        return now["menu"] or (MENU if main_menu else renpy.game.context().translate_identifier or file_and_line())

    def parts(kind, screens=None):
        found = []
        for entry in renpy.game.context().scene_lists.layers["screens"] if screens is None else ():
            entry.displayable.visit_all(found.append)
        for name in screens or ():
            if renpy.get_screen(name):
                renpy.get_screen(name).visit_all(found.append)
        return [each for each in found if isinstance(each, kind)]

    def goes_on_at_a_click():
        shown = renpy.game.context().scene_lists.layers["transient"]
        return any(isinstance(each.displayable, renpy.display.behavior.SayBehavior) for each in shown)

    def text_of(displayable):
        found = []
        displayable.visit_all(found.append)
        return [each.get_all_text() for each in found if isinstance(each, Text)]

    def shoot(name):
        path, draw = os.path.join(now["folder"], name + ".png"), renpy.display.draw
        if draw.info["renderer"] == "sw":  # Its surface has no alpha, and would be saved in stripes.
            draw.screenshot = lambda *arguments: draw.window.convert_alpha()
        if not os.path.exists(path):
            renpy.screenshot(path)

    def note_statement(name):
        node, identifier = statement(), renpy.game.context().translate_identifier
        seen["places"][place()] = True
        if isinstance(node, renpy.ast.Say) and identifier and identifier not in seen["lines"]:
            source = renpy.game.script.translator.default_translates[identifier]
            sources = [source] if isinstance(source, renpy.ast.Say) else source.block
            is_source = node.what in [getattr(each, "what", None) for each in sources]
            seen["lines"][identifier] = {"text": node.what, "is_translated": not is_source}
            now["last_news"] = seen["clicks"]

    def note_fault(*details):
        if renpy.display.interface.started and renpy.display.draw is None:
            seen["stop"] = "no display"
            renpy.quit()
        kind, error, trace = sys.exc_info()
        frames = [frame for frame in traceback.extract_tb(trace) if "zz_rentl_player" not in frame[0]]
        inner = [u"{}:{}".format(*frame) for frame in frames if frame[0].startswith("game/")]
        message = traceback.format_exception_only(kind, error)[-1].strip()
        message = message.decode("utf-8", "replace") if isinstance(message, bytes) else message
        fault = {"place": place(), "at": inner[-1] if inner else file_and_line(), "kind": kind.__name__, "message": message}
        seen["places"][place()] = True
        if fault not in seen["faults"]:
            seen["faults"].append(fault)
        now["menu"] = None
        seen["clicks"] += 1
        if len(seen["faults"]) >= MOST_FAULTS or "stop" in seen or reason_to_stop():
            seen.setdefault("stop", reason_to_stop() or "faults")
            renpy.quit()
        return True  # As if the player had pressed Ignore.

    def reason_to_stop():
        if now["most_clicks"] and seen["clicks"] > now["most_clicks"]:
            return "done"
        return "time" if time.time() > now["deadline"] else "loop" if seen["clicks"] > now["last_news"] + now["patience"] else None

    def does(action, kinds, functions=()):
        if isinstance(action, (list, tuple, type([]).__base__)):
            return any(does(each, kinds, functions) for each in action)
        return isinstance(action, kinds) or getattr(action, "callable", None) in functions

    def buttons():
        """Those that go on with the story or, failing that, change the screen. None quits, loads or opens a web page."""
        usable = [each for each in parts(Button) if renpy.is_sensitive(each.action) and each.sensitive is not False]
        onward = (Return, Jump, Call, ui.ChoiceActionBase), (ui._returns, ui._jumps)
        within = (Show, Hide, type(SetVariable("_return", None)), type(SetScreenVariable("_return", None)))
        return [each for each in usable if does(each.action, *onward)] or [
            each for each in usable if does(each.action, within) and not does(each.action, ShowMenu)
        ]

    def least_taken(count):
        """The same options in the same order in every language, so that two games can be compared."""
        taken = now["taken"].setdefault(u"{} of {}".format(file_and_line(), count), json.loads("[]"))
        taken.extend([0] * (count - len(taken)))
        if 0 in taken:
            now["last_news"] = seen["clicks"]
        index = taken.index(min(taken))
        taken[index] += 1
        return index

    def run(action):
        result = renpy.run(action)
        if result is not None:
            renpy.end_interaction(result)

    def at_the_main_menu():
        shoot("menu")
        if now.pop("is_playing", False):
            seen["endings"] += 1
        if now["starts"] and not any(0 in taken for taken in now["taken"].values()):
            return finish("done")
        now["starts"] += 1
        seen["clicks"] += 1
        renpy.run(Start())

    def finish(reason):
        seen["stop"] = reason
        if not renpy.has_screen("preferences"):
            renpy.quit()
        now["menu"] = PREFERENCES
        seen["places"][PREFERENCES] = True
        renpy.run(ShowMenu("preferences"))

    def switch_back():
        seen["fonts"].append(style.say_dialogue.font)
        if len(seen["fonts"]) > 1 or not parts(Button, ["rentl_languages"]):
            renpy.quit()
        run(parts(Button, ["rentl_languages"])[0].action)

    def step():
        kind = renpy.game.context().info._current_interact_type
        seen.setdefault("language", _preferences.language)
        if time.time() > now["written"] + 1:
            write()
        if time.time() > now["deadline"] + GRACE_S:
            seen.setdefault("stop", "time")
            renpy.quit()
        if now.get("waiting_at") != (file_and_line(), seen["clicks"]):
            now.update(waiting_at=(file_and_line(), seen["clicks"]), since=time.time())
        if now["menu"] == SAVE:
            shoot("save")
            seen["save_screen"] = [each.get_all_text() for each in parts(Text, ["save"])]
            return run(Return())
        if now["menu"] == PREFERENCES:
            return switch_back()
        if reason_to_stop():
            return finish(reason_to_stop())
        if main_menu and not isinstance(statement(), renpy.ast.Say) and not goes_on_at_a_click() and kind != "with":
            return at_the_main_menu()
        if now["starts"] or not renpy.has_label("splashscreen"):
            now["is_playing"] = True
        if kind in ("say", "nvl") and now.get("is_playing") and not main_menu and "has_saved" not in now:
            return save()
        if kind in ("say", "nvl", "pause", "with") or goes_on_at_a_click():
            seen["clicks"] += 1
            renpy.end_interaction(True)
        if kind == "input":
            seen["clicks"] += 1
            renpy.end_interaction(ANSWERS[least_taken(len(ANSWERS))])
        choose()

    def save():
        now["has_saved"] = True
        shoot("dialogue")
        seen["language"] = _preferences.language
        if renpy.has_screen("save") or renpy.has_label("save_screen"):
            now["menu"] = SAVE
            seen["places"][SAVE] = True
            renpy.take_screenshot()
            renpy.save("1-1")  # So that the screen has a date to show.
            renpy.run(ShowMenu("save"))
            now["menu"] = None

    def choose():
        options = buttons()
        if options:
            seen["clicks"] += 1
            button = options[least_taken(len(options))]
            seen["choices"].extend(text for text in text_of(button)[:1] if text not in seen["choices"])
            run(button.action)
        elif time.time() > now["since"] + SCREEN_WAIT_S:
            if file_and_line() not in seen["waits"]:
                seen["waits"].append(file_and_line())
            if not now.pop("is_playing", False):
                return finish("done")
            renpy.full_restart()

    def play():
        if "deadline" in now:
            return True  # The engine runs its command again on each return to the main menu.
        parser = renpy.arguments.ArgumentParser()
        parser.add_argument("folder")
        parser.add_argument("seconds", type=float)
        parser.add_argument("patience", type=int)
        parser.add_argument("most_clicks", type=int)
        now.update(vars(parser.parse_args()))
        now["deadline"] = time.time() + now["seconds"]
        atexit.register(write)
        webbrowser.open = webbrowser.open_new = webbrowser.open_new_tab = lambda *arguments, **keywords: True
        renpy.random.seed(0)
        __import__("random").seed(0)
        config.performance_test = config.has_autosave = False
        config.exception_handler = note_fault
        config.statement_callbacks.append(note_statement)
        config.periodic_callbacks.append(step)
        _preferences.transitions = _preferences.text_cps = 0
        _preferences.fullscreen = False
        return True

    renpy.arguments.register_command("rentl_play", play, True)
