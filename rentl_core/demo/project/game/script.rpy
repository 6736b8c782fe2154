define ida = Character(_("Ida"), color="#f2c879")
define otto = Character(_("Otto"), color="#9fd3e6")
define mara = Character(_("Mara"), color="#f2a0a0")
define cat = Character(_("The cat"), color="#c5b8f0")

default player = "Robin"

label start:
    scene night
    "It is my first night at the post office."
    "The island is small, and the sea is very loud."
    ida "Good evening, [player]. You are late."
    ida "That is a good sign. The mail is always late too."
    "A grey cat is sleeping on the scale."
    ida "This is our director. He weighs five kilos."
    cat "Four."
    "I look at the cat.{w} The cat looks at the wall."
    ida "We have only one letter tonight."
    jump the_letter

label the_letter:
    "The envelope is old, and it smells of salt."
    "The rain has erased the name."
    ida "This letter fell behind the cupboard forty years ago."
    ida "We found it this morning."
    "I can still read one sentence on the back."
    "{i}For the person who leaves a light on for me.{/i}"
    ida "Only two people on this island work at night."
    ida "Otto lives in the lighthouse. Mara makes the bread."
    ida "Take the bicycle, [player]. And take the director."

    menu:
        cat "Where are we going?"

        "Go to the lighthouse.":
            jump lighthouse_stairs

        "Go to the bakery.":
            jump bakery_door

label lighthouse_stairs:
    scene sea
    "The lighthouse has two hundred steps."
    "The cat counts them from inside my bag."
    otto "Who is there? I do not want to buy anything."
    "I show him the letter."
    otto "I know this writing."
    "He opens the envelope very slowly."
    "{i}Come to the dance on Saturday. I will bring a cake.{/i}"
    otto "She invited me.{w} And I never answered."
    cat "We apologize for the delay."
    jump lighthouse_lamp

label lighthouse_lamp:
    otto "Every night, I see her window from here."
    otto "The ships have not needed my lamp for years."
    otto "But she walks to work in the dark."
    "He takes a pencil and writes one word."
    otto "Is it too late, [player]?"
    cat "Tomorrow is Saturday."
    "Otto looks at the letter, and then at our bicycle."
    otto "Thank you. I will deliver this one {b}myself{/b}."
    "He runs down the stairs like a young man."
    "In the morning, the whole village smells of cake."
    jump last_stamp

label bakery_door:
    scene oven
    "The bakery is warm, and the windows are golden."
    mara "We are closed. Are you hungry?"
    cat "Yes."
    "I put the letter on the table."
    "Mara stops singing."
    mara "This letter is not for me.{w} I wrote it."
    mara "I was twenty years old, and I wanted to dance."
    mara "I thought that his answer was no."
    cat "We apologize for the delay."
    jump bakery_window

label bakery_window:
    mara "Every night, his lamp shows me the way to work."
    mara "And every morning, I leave bread at his door."
    mara "He thinks that it comes from the government."
    "She laughs, and then she cries a little."
    mara "Give me six eggs, [player]. I promised him a cake."
    "We work until the sky is pink."
    mara "Thank you. I will deliver this one {b}myself{/b}."
    "She climbs the hill with the cake in her arms."
    "That evening, there is music in the lighthouse."
    jump last_stamp

label last_stamp:
    scene dawn
    ida "Welcome back. Did the letter arrive?"
    cat "Almost on time."
    ida "Good work, [player]. Now help me move the other cupboard."
    "Something falls on the floor.{w} It is another letter."
    "{b}The end.{/b}"
    return
