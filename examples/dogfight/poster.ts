// A moment of a game, staged for the gallery's card and the README.
import { Quat, Vec3, type Vec3Like } from "rastile";
import { GameView } from "./action/game-view.ts";
import { Random } from "./numbers.ts";
import { Aircraft, type Controls, HANDS_OFF } from "./rules/aircraft.ts";
import { Game } from "./rules/game.ts";
import { Land } from "./rules/land.ts";
import { Pilot } from "./rules/pilot.ts";
import { createScenery } from "./scenery/scenery.ts";

const START = { position: [-130, 215, 1280], heading: -0.68 };
const BANKING: Controls = { ...HANDS_OFF, turn: -0.45 };
const [STEPS, STEP_SECONDS] = [48, 1 / 30];

class StuntPilot extends Pilot {
  override decide(): Controls {
    return { ...BANKING, climb: 0.3 };
  }
}

export async function stagePoster(): Promise<GameView> {
  const land = new Land();
  const [game, view] = [new Game(land, 1), new GameView(land, await createScenery(land))];
  const { player } = game;
  player.position.copy(START.position);
  player.heading = START.heading;

  const addEnemy = (offset: Vec3Like, armor: number, veer = 0): Aircraft => {
    const place = new Vec3().copy(offset).rotate(new Quat().setAxisAngle(Vec3.Y, player.heading)).add(player.position);
    const enemy = new Aircraft({ ...player.performance, armor: 100 }, place, player.heading + veer);
    enemy.armor = armor;
    game.pilots.push(new StuntPilot(enemy, land, new Random(1)));
    return enemy;
  };
  addEnemy([-12, -16, -44], 100);
  addEnemy([-100, 19, -95], 55);
  const doomed = addEnemy([28, 12, -235], 10, 0.5);

  for (let step = 0; step < STEPS; step++) {
    const events = game.update(STEP_SECONDS, { ...BANKING, isFiring: step > STEPS - 10 });
    if (step === STEPS - 13) {
      doomed.armor = 0;
      events.push({ type: "downed", aircraft: doomed, point: doomed.position });
    }
    view.update(game, events, STEP_SECONDS);
  }
  view.camera.translate([6, 0.5, -1]).rotate(Vec3.X, -0.05);
  view.camera.fov = 50;
  return view;
}
