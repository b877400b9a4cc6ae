def has_one_word_answers(d): return False
def is_word_puzzle(d,k): return False
