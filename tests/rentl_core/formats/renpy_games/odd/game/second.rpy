rpy monologue single

"Before any label."

label 葵:
    e """
    One row,
    one line.
    """
    return
