"""Our games under OpenSpiel's own checks and algorithms, and its bots in our seats."""

import pickle

import numpy as np
import pandas as pd
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import ismcts, mcts
from open_spiel.python.pytorch import dqn, nfsp

import rummy_agents
import rummy_env
from rummy_env.open_spiel import BotAgent, load_game
from rummy_experiments import simulate


def played(game, moves, seed=0):
    rng, state = np.random.default_rng(seed), game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    for _ in range(moves):
        state.apply_action(rng.choice(state.legal_actions()[:8]))
    return state


@pytest.mark.parametrize("preset", rummy_env.games())
def test_random_sim_test_passes(preset):
    game = pyspiel.load_game(f"rummy_{preset.replace('-', '_')}(turn_limit=4)")
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_parameters_are_rule_options():
    game = pyspiel.load_game("rummy_gin(knock_limit=5,big_gin_bonus=-1,features=True)")
    assert game.setup.rules == rummy_env.rules("gin", knock_limit=5, big_gin_bonus=None)
    assert game.observation_tensor_size() == rummy_env.observation_layout("gin", features=True).size
    assert pyspiel.load_game("rummy_knock(players=4)").setup.rules == rummy_env.rules("knock", players=4)
    rules = rummy_env.rules("knock", players=3, knock_bonus=7)
    assert pyspiel.load_game(str(load_game(rules))).setup.rules == rules
    assert pickle.loads(pickle.dumps(load_game(rules))).new_initial_state().get_game().setup.rules == rules
    with pytest.raises(rummy_env.RulesError, match="players, not 9"):
        pyspiel.load_game("rummy_gin(players=9)")


def test_a_hand_goes_as_it_does_in_our_own_game():
    state, cards = load_game("knock").new_initial_state(), []
    rng = np.random.default_rng(3)
    while state.is_chance_node():
        outcome = rng.choice(state.legal_actions())
        cards.append(state.action_to_string(outcome).removeprefix("deal "))
        state.apply_action(outcome)
    size = rummy_env.rules("knock").hand_size
    deal = rummy_env.Deal(1, [cards[:size], cards[size : 2 * size]], cards[2 * size], cards[2 * size + 1 :])
    ours = rummy_env.Game("knock", deal=deal)
    while not state.is_terminal():
        assert (state.current_player(), state.legal_actions()) == (ours.seat, [it.id for it in ours.legal_actions()])
        np.testing.assert_array_equal(np.float32(state.observation_tensor()), rummy_env.observe(ours.view()))
        action = rng.choice(state.legal_actions())
        ours.play(state.action_to_string(action))
        state.apply_action(action)
    assert tuple(state.returns()) == ours.hand_scores[0] != (0, 0)


def test_resampling_keeps_what_the_player_knows_and_nothing_else():
    state = played(load_game("gin"), moves=9)
    for player in (0, 1):
        twin = state.resample_from_infostate(player, pyspiel.UniformProbabilitySampler(1, 0.0, 1.0))
        assert twin.information_state_string(player) == state.information_state_string(player)
        assert twin.observation_tensor(1 - player) != state.observation_tensor(1 - player)


def searching(game, seat, seed):
    rng = np.random.RandomState(seed)
    return ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 20.0, 6, random_state=rng)


@pytest.mark.parametrize("make_bot", [searching, lambda game, seat, seed: pyspiel.make_uniform_random_bot(seat, seed)])
def test_a_bot_takes_a_seat_and_plays_the_same_again(make_bot):
    rules = rummy_env.rules("knock", turn_limit=3, rounds=2)
    first, second = (simulate(rules, [BotAgent(make_bot), "random"], matches=2, workers=1).hands for _ in range(2))
    assert len(first) == 4
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("algorithm", ["dqn", "nfsp"])
def test_a_learner_trains_and_takes_a_seat(algorithm):
    env = rl_environment.Environment(load_game("knock"))
    sizes = env.observation_spec()["info_state"][0], env.action_spec()["num_actions"]
    options = {"hidden_layers_sizes": [8], "batch_size": 4, "min_buffer_size_to_learn": 4, "learn_every": 4}
    if algorithm == "nfsp":
        options |= {"reservoir_buffer_capacity": 100, "anticipatory_param": 0.5}
    learners = [{"dqn": dqn.DQN, "nfsp": nfsp.NFSP}[algorithm](seat, *sizes, **options) for seat in range(2)]
    for _ in range(30):
        step = env.reset()
        while not step.last():
            step = env.step([learners[step.observations["current_player"]].step(step).action])
        for learner in learners:
            learner.step(step)
    assert np.isfinite(np.array(learners[0].loss, float)).all()
    seated = BotAgent(lambda game, seat, seed: learners[seat])
    assert len(simulate("knock", [seated, "greedy"], hands=4, workers=1).hands) == 4


class Mirror(pyspiel.Bot):
    """Plays from its own copy of the state, and notes what it is told in each hand."""

    def __init__(self, seed):
        super().__init__()
        self.rng, self.restarts, self.told = np.random.default_rng(seed), 0, []

    def restart_at(self, state):
        self.state, self.restarts = state.clone(), self.restarts + 1

    def inform_action(self, state, player, action):
        assert (player, action in state.legal_actions()) == (state.current_player(), True)
        self.told.append((player, state.action_to_string(player, action)))
        self.state.apply_action(action)

    def step(self, state):
        assert self.state.information_state_string() == state.information_state_string()
        action = self.rng.choice(self.state.legal_actions()[:-1] or self.state.legal_actions())
        self.state.apply_action(action)
        return action


@pytest.mark.parametrize("preset", ["gin", "gin-oklahoma", "indian", "traditional", "kentucky"])
@pytest.mark.parametrize("seat", range(3))
def test_a_stateful_bot_is_told_each_move_and_stays_in_step(preset, seat):
    game, bot = rummy_env.Game(rummy_env.rules(preset, players=3, turn_limit=8), seed=1), Mirror(seat)
    agents = [BotAgent(lambda *_: bot) if at == seat else "greedy" for at in range(3)]
    players = [rummy_agents.make(agent).bind(game.rules, at, seed=0) for at, agent in enumerate(agents)]
    while not game.is_over:
        view = game.view()
        game.play(players[view.seat].act(view))
        others = [event for event in view.history if event.seat != seat]
        if view.seat == seat and not any(event.action.kind == "meld" for event in others):
            assert (bot.restarts, bot.told) == (1, [(event.seat, event.action) for event in others])
    assert bot.restarts


def test_the_utilities_are_within_their_bounds():
    state = played(pyspiel.load_game("rummy_indian(first_drop=1000)"), moves=0)
    state.apply_action(state.string_to_action("drop"))
    game = state.get_game()
    assert state.returns() == [-1000, 1000]
    assert game.min_utility() <= -1000 and game.max_utility() >= 1000
