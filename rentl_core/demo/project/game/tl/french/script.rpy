
# game/script.rpy:10
translate french start_aea73602:

    # "It is my first night at the post office."
    ""

# game/script.rpy:11
translate french start_31686a65:

    # "The island is small, and the sea is very loud."
    ""

# game/script.rpy:12
translate french start_ae84a898:

    # ida "Good evening, [player]. You are late."
    ida ""

# game/script.rpy:13
translate french start_2b825c05:

    # ida "That is a good sign. The mail is always late too."
    ida ""

# game/script.rpy:14
translate french start_8558351f:

    # "A grey cat is sleeping on the scale."
    ""

# game/script.rpy:15
translate french start_56483d69:

    # ida "This is our director. He weighs five kilos."
    ida ""

# game/script.rpy:16
translate french start_6094ac7e:

    # cat "Four."
    cat ""

# game/script.rpy:17
translate french start_47d32ab0:

    # "I look at the cat.{w} The cat looks at the wall."
    ""

# game/script.rpy:18
translate french start_63c9184b:

    # ida "We have only one letter tonight."
    ida ""

# game/script.rpy:22
translate french the_letter_888d9429:

    # "The envelope is old, and it smells of salt."
    ""

# game/script.rpy:23
translate french the_letter_f72de03a:

    # "The rain has erased the name."
    ""

# game/script.rpy:24
translate french the_letter_9c9a2b18:

    # ida "This letter fell behind the cupboard forty years ago."
    ida ""

# game/script.rpy:25
translate french the_letter_85a3ee15:

    # ida "We found it this morning."
    ida ""

# game/script.rpy:26
translate french the_letter_2aad557c:

    # "I can still read one sentence on the back."
    ""

# game/script.rpy:27
translate french the_letter_5858f95b:

    # "{i}For the person who leaves a light on for me.{/i}"
    ""

# game/script.rpy:28
translate french the_letter_8fd9d933:

    # ida "Only two people on this island work at night."
    ida ""

# game/script.rpy:29
translate french the_letter_ddda1767:

    # ida "Otto lives in the lighthouse. Mara makes the bread."
    ida ""

# game/script.rpy:30
translate french the_letter_a1eca71f:

    # ida "Take the bicycle, [player]. And take the director."
    ida ""

# game/script.rpy:33
translate french the_letter_234fabce:

    # cat "Where are we going?" nointeract
    cat "" nointeract

# game/script.rpy:43
translate french lighthouse_stairs_e970f226:

    # "The lighthouse has two hundred steps."
    ""

# game/script.rpy:44
translate french lighthouse_stairs_ee25ac24:

    # "The cat counts them from inside my bag."
    ""

# game/script.rpy:45
translate french lighthouse_stairs_b43c108a:

    # otto "Who is there? I do not want to buy anything."
    otto ""

# game/script.rpy:46
translate french lighthouse_stairs_bee43c07:

    # "I show him the letter."
    ""

# game/script.rpy:47
translate french lighthouse_stairs_574d10c2:

    # otto "I know this writing."
    otto ""

# game/script.rpy:48
translate french lighthouse_stairs_cc648d21:

    # "He opens the envelope very slowly."
    ""

# game/script.rpy:49
translate french lighthouse_stairs_074eab99:

    # "{i}Come to the dance on Saturday. I will bring a cake.{/i}"
    ""

# game/script.rpy:50
translate french lighthouse_stairs_d9e2190d:

    # otto "She invited me.{w} And I never answered."
    otto ""

# game/script.rpy:51
translate french lighthouse_stairs_3fe3a18c:

    # cat "We apologize for the delay."
    cat ""

# game/script.rpy:55
translate french lighthouse_lamp_d5ca985d:

    # otto "Every night, I see her window from here."
    otto ""

# game/script.rpy:56
translate french lighthouse_lamp_1a2d57a4:

    # otto "The ships have not needed my lamp for years."
    otto ""

# game/script.rpy:57
translate french lighthouse_lamp_9fd975db:

    # otto "But she walks to work in the dark."
    otto ""

# game/script.rpy:58
translate french lighthouse_lamp_f2589ef4:

    # "He takes a pencil and writes one word."
    ""

# game/script.rpy:59
translate french lighthouse_lamp_33179e1f:

    # otto "Is it too late, [player]?"
    otto ""

# game/script.rpy:60
translate french lighthouse_lamp_7d13f293:

    # cat "Tomorrow is Saturday."
    cat ""

# game/script.rpy:61
translate french lighthouse_lamp_4fb870c9:

    # "Otto looks at the letter, and then at our bicycle."
    ""

# game/script.rpy:62
translate french lighthouse_lamp_f7809ebb:

    # otto "Thank you. I will deliver this one {b}myself{/b}."
    otto ""

# game/script.rpy:63
translate french lighthouse_lamp_401a1e68:

    # "He runs down the stairs like a young man."
    ""

# game/script.rpy:64
translate french lighthouse_lamp_f4337b17:

    # "In the morning, the whole village smells of cake."
    ""

# game/script.rpy:69
translate french bakery_door_8f74bd46:

    # "The bakery is warm, and the windows are golden."
    ""

# game/script.rpy:70
translate french bakery_door_e84c9b26:

    # mara "We are closed. Are you hungry?"
    mara ""

# game/script.rpy:71
translate french bakery_door_b28f713a:

    # cat "Yes."
    cat ""

# game/script.rpy:72
translate french bakery_door_c910898a:

    # "I put the letter on the table."
    ""

# game/script.rpy:73
translate french bakery_door_68492d54:

    # "Mara stops singing."
    ""

# game/script.rpy:74
translate french bakery_door_04846d7f:

    # mara "This letter is not for me.{w} I wrote it."
    mara ""

# game/script.rpy:75
translate french bakery_door_09d6231d:

    # mara "I was twenty years old, and I wanted to dance."
    mara ""

# game/script.rpy:76
translate french bakery_door_19ac5d2a:

    # mara "I thought that his answer was no."
    mara ""

# game/script.rpy:77
translate french bakery_door_3fe3a18c:

    # cat "We apologize for the delay."
    cat ""

# game/script.rpy:81
translate french bakery_window_f830c897:

    # mara "Every night, his lamp shows me the way to work."
    mara ""

# game/script.rpy:82
translate french bakery_window_870052e4:

    # mara "And every morning, I leave bread at his door."
    mara ""

# game/script.rpy:83
translate french bakery_window_ac7f4729:

    # mara "He thinks that it comes from the government."
    mara ""

# game/script.rpy:84
translate french bakery_window_769c6052:

    # "She laughs, and then she cries a little."
    ""

# game/script.rpy:85
translate french bakery_window_92aecbff:

    # mara "Give me six eggs, [player]. I promised him a cake."
    mara ""

# game/script.rpy:86
translate french bakery_window_3198da22:

    # "We work until the sky is pink."
    ""

# game/script.rpy:87
translate french bakery_window_568f75ea:

    # mara "Thank you. I will deliver this one {b}myself{/b}."
    mara ""

# game/script.rpy:88
translate french bakery_window_2148f52d:

    # "She climbs the hill with the cake in her arms."
    ""

# game/script.rpy:89
translate french bakery_window_2db3a5b6:

    # "That evening, there is music in the lighthouse."
    ""

# game/script.rpy:94
translate french last_stamp_54022f76:

    # ida "Welcome back. Did the letter arrive?"
    ida ""

# game/script.rpy:95
translate french last_stamp_fc12c250:

    # cat "Almost on time."
    cat ""

# game/script.rpy:96
translate french last_stamp_e5815eec:

    # ida "Good work, [player]. Now help me move the other cupboard."
    ida ""

# game/script.rpy:97
translate french last_stamp_ba7b9e2c:

    # "Something falls on the floor.{w} It is another letter."
    ""

# game/script.rpy:98
translate french last_stamp_f4dfbfad:

    # "{b}The end.{/b}"
    ""

translate french strings:

    # game/script.rpy:1
    old "Ida"
    new ""

    # game/script.rpy:2
    old "Otto"
    new ""

    # game/script.rpy:3
    old "Mara"
    new ""

    # game/script.rpy:4
    old "The cat"
    new ""

    # game/script.rpy:32
    old "Go to the lighthouse."
    new ""

    # game/script.rpy:32
    old "Go to the bakery."
    new ""

