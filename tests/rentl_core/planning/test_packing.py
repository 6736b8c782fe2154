from tests.support.games import script


def sizes(endpoint, reply_name):
    return sorted((len(request.rows) for request in endpoint.asked if request.reply_name == reply_name), reverse=True)


def test_notes_and_reviews_fill_their_requests_while_translations_and_summaries_keep_to_a_scene(game, endpoint):
    game.write(script(90, per_scene=30))
    planned = {agent.agent: agent.requests for agent in game.plan().agents}
    game.run()
    assert sizes(endpoint, "idioms") == sizes(endpoint, "reviews") == [48, 42]
    assert planned["idiom_labeler"] == planned["style_guide_critic"] == 2
    assert sizes(endpoint, "summary") == [30] * 3
    assert sizes(endpoint, "translations") == [15] * 6


def test_a_review_of_two_scenes_is_told_where_each_starts(game, endpoint):
    game.write(script(60, per_scene=30))
    game.run()
    [full] = [request.user for request in endpoint.asked if request.reply_name == "reviews" and len(request.rows) == 48]
    assert 'Rows 1-30: scene "scene_1"' in full
    assert 'Rows 31-48: scene "scene_2"' in full


def test_long_lines_fill_a_request_up_to_its_tokens(game, endpoint):
    game.write([{**line, "text": line["text"] * 3} for line in script(120, per_scene=30)])
    game.run()
    *full, _ = sizes(endpoint, "idioms")
    assert len(set(full)) == 1
    assert 24 < full[0] < 48
