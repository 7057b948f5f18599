// The dogfight's rules, played without a page.
import { expect, test } from "vitest";
import { Random } from "../../examples/dogfight/numbers.ts";
import { CEILING, HANDS_OFF } from "../../examples/dogfight/rules/aircraft.ts";
import { ARENA_RADIUS, Game, LAST_WAVE } from "../../examples/dogfight/rules/game.ts";
import { Land } from "../../examples/dogfight/rules/land.ts";
import { Pilot } from "../../examples/dogfight/rules/pilot.ts";

const land = new Land();

/** Plays until the time is up or the player is lost, and gives the events. */
function play(game, seconds, controls, dt = 0.1) {
  const events = [];
  for (let frame = 0; frame < seconds / dt && !game.fate; frame++) events.push(...game.update(dt, controls(dt)));
  return events;
}

function playWell(seed, seconds, wave = 0) {
  const game = Object.assign(new Game(land, seed), { wave });
  const pilot = new Pilot(game.player, land, new Random(seed));
  const events = play(game, seconds, (dt) => {
    game.player.armor = game.player.performance.armor;
    return { ...pilot.decide(dt, game.enemies[0]), isFiring: game.target !== undefined };
  });
  return { game, events };
}

const ofType = (events, type) => events.filter((event) => event.type === type);

test("a good pilot clears growing waves and scores each kill, the same way for the same seed", () => {
  const { game, events } = playWell(1, 60);
  expect(game.wave).toBeGreaterThanOrEqual(3);
  const scored = ofType(events, "scored").map(({ points }) => points);
  const sent = (game.wave * (game.wave + 3)) / 2;
  expect(scored.length + game.enemies.length).toBe(sent);
  expect(scored.reduce((sum, points) => sum + points)).toBe(game.score);
  expect(scored.slice(0, 1)).toEqual([100]);
  expect(scored, "a streak").toContain(200);
  expect(playWell(1, 15).game.player.position).toEqual(playWell(1, 15).game.player.position);
  expect(playWell(2, 15).game.player.position).not.toEqual(playWell(1, 15).game.player.position);
});

test("clearing the last wave wins: no more come, and nothing takes the victory back", () => {
  const { game, events } = playWell(1, 70, LAST_WAVE - 1);
  expect(game).toMatchObject({ isWon: true, isOver: true, wave: LAST_WAVE, enemies: [] });
  expect(ofType(events, "wave")).toHaveLength(1);
  play(game, 12, () => ({ ...HANDS_OFF, climb: -1 }));
  expect(game.isWon).toBe(true);
});

test("the fifth wave keeps off the ground, and shoots down one who only circles", () => {
  const game = new Game(land, 2);
  game.wave = 4;
  const events = play(game, 120, () => ({ ...HANDS_OFF, turn: 0.5 }));
  const downed = ofType(events, "downed").map(({ aircraft }) => aircraft);
  expect(ofType(events, "crashed").filter(({ aircraft }) => !downed.includes(aircraft))).toEqual([]);
  expect(ofType(events, "hit").length).toBeGreaterThan(15);
  expect(game.fate).toBe("shot down");
  expect(game.wrecks).toContain(game.player);
  for (let second = 0; second < 20; second++) game.update(1, HANDS_OFF);
  expect(game.wrecks, "the wreck has come down").toEqual([]);
});

test("a dive is warned of, and ends in a crash that scores nothing", () => {
  const game = new Game(land, 3);
  let warnedSeconds = 0;
  play(game, 20, (dt) => {
    if (game.isGroundAhead) warnedSeconds += dt;
    return { ...HANDS_OFF, climb: -1 };
  });
  expect(game).toMatchObject({ fate: "crashed", score: 0 });
  expect(warnedSeconds).toBeGreaterThan(1.2);
});

test("one who climbs and flies straight on stays under the ceiling and near the islands", () => {
  const game = new Game(land, 4);
  const { player } = game;
  let [highest, farthest] = [0, 0];
  play(game, 90, () => {
    player.armor = player.performance.armor;
    highest = Math.max(highest, player.position.y);
    farthest = Math.max(farthest, Math.hypot(player.position.x, player.position.z));
    return { ...HANDS_OFF, climb: 1, isBoosting: true };
  });
  expect(Math.abs(highest - CEILING)).toBeLessThan(50);
  expect(farthest - ARENA_RADIUS).toSatisfy((beyond) => beyond > 0 && beyond < 300);
});

test("a right turn goes right, alike at 10 and at 120 frames a second", () => {
  const [slow, fast] = [1 / 10, 1 / 120].map((dt) => {
    const game = new Game(land, 5);
    play(game, 2, () => ({ ...HANDS_OFF, turn: 1 }), dt);
    return game.player;
  });
  expect(slow.forward.x).toBeGreaterThan(0.9);
  expect(slow.position.distance(fast.position)).toBeLessThan(2);
});
