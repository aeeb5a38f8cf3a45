// The fields of the daemon's status that the page reads. docs/api.md describes them.

/**
 * @typedef {object} Status
 * @property {number} t
 * @property {"idle" | "waiting" | "countdown" | "playing" | "doubt" | "paused" | "over" | "running"} phase
 * @property {string?} pause_reason
 * @property {number?} countdown
 * @property {number} started_at
 * @property {number} seconds
 * @property {Choices["game"]} kind
 * @property {"pi" | "camera" | "people"} dice
 * @property {string[]?} roll
 * @property {string?} thrower
 * @property {{ colour: string, eaten: boolean, place: number? }[]} fish
 * @property {{ mouth: number, swimming: boolean }?} shark
 * @property {{ fish: string, seconds_left: number?, needs_answer: boolean }?} doubt
 * @property {{ event: string, fish?: string, between?: string[], team?: string[], seconds?: number }?} verdict
 * @property {{ wins: Record<string, number>, to_win: number, champion?: string }?} standing
 * @property {Record<string, number>} head_starts
 * @property {number} longest_head_start
 * @property {number?} game
 * @property {Record<string, string>} names
 * @property {string?} stop_reason
 * @property {number?} spaces
 * @property {{ bite: number, fish: string, frames: number, fps: number }[]} bites
 * @property {string?} errand
 * @property {string?} parked
 * @property {Record<string, any>?} setup
 * @property {Choices} choices
 * @property {Record<string, any>} power
 * @property {import("./problems.js").Problem[]} problems
 * @property {{ id: string, name: string, socket: string }?} speaker
 * @property {{ id: string, name: string, socket: string }[]} speakers
 * @property {string[]} box
 * @property {number} calibration
 * @property {boolean} calibrated
 * @property {boolean} camera
 * @property {{ phone: number?, name: string?, live: boolean }?} phone_camera
 * @property {boolean} motor
 * @property {boolean} button
 * @property {boolean} reads_dice
 * @property {boolean} simulated
 * @property {boolean} on_a_pi
 * @property {boolean} packing_away
 */

/**
 * @typedef {object} Choices
 * @property {"classic" | "match" | "survival"} game
 * @property {number} wins
 * @property {boolean} young
 * @property {Record<string, number>} head_start
 * @property {string[]} small
 * @property {"pi" | "camera" | "people"} dice
 * @property {"gentle" | "normal" | "fast"} pace
 * @property {string[]} faces
 * @property {string[]} fish
 * @property {string[]} left_out
 * @property {number} spaces
 * @property {boolean} fast_start
 * @property {number} fast_mark
 * @property {boolean} keep_frames
 * @property {string} language
 * @property {number} volume
 * @property {string} speaker
 * @property {Record<string, string>} names
 */

export {};
