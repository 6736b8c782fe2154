# Ways to write dialogue that change its identifier.

define e = Character("Eileen", image="eileen")
define cast = {"e": e}
define __secret = "hidden"
define notes = _p("""
    Two rows
    of one paragraph.

    Another.
    """)

image eileen = Null()
image eileen happy = Null()

image banner:
    contains:
        Text(_("In a picture"))

label start:
    show expression Text("In an expression")
    show text "Shown"
    "Again."
    "Again."
    e happy "Two  spaces, a \"quote\", a back\\slash,\nand 100%% \ more."
    e -happy@happy 'Single quotes.'
    "Guard" "Halt."
    cast["e"] "By an expression."
    e "In two
       rows."
    e "With all." (what_size = 30,what_color="#f00") with Dissolve(0.5) nointeract
    e "No arguments." ()
    e "Stated." id stated_by_hand
    e "Stated."
    "　A full-width　space, and \u00e9."
    "[__secret] stays [[__as] it is."
    voice "one.ogg"
    e "Voiced."
    voice sustain
    extend " Still."
    nvl clear
    "After a clear."
    voice "two.ogg"
    with None
    "Not voiced."
    call .local from after_call
    "After a call."
    call .local from _call_local
    "After another."

    voice "three.ogg"
    menu:
        e "Which?"
        "50%% off" if True:
            "Again."
        "Leave" (weight=1):
            pass

    menu named:
        "A caption."
        "Stay":
            if True:
                "In a branch."
            else:
                while False:
                    "In a loop."

label .local:
    e """
    A monologue, in
    two rows.

    {clear}

    Its second part.
    """
    return

label concealed hide:
    "Under a hidden label."

label _private:
    "Under a private label."
    aside "Not dialogue"
    whisper:
        e "In a statement of the game's own."
    return
