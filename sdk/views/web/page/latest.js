// Keeps a slow answer from replacing that to a later question.
import { showFailure } from "./parts.js";

/**
 * The answer to the latest of a kind of question. One is under way at a time.
 * @template T
 */
export class Latest {
  #key = "?";
  #onAnswer;
  #hasFailed = false;
  isPending = false;

  /**
   * @param {T} answer
   * @param {() => void} onAnswer
   */
  constructor(answer, onAnswer) {
    this.answer = answer;
    this.#onAnswer = onAnswer;
  }

  /**
   * Says whether `answer` is the one to this question.
   * @param {string} key
   * @param {() => Promise<T>} ask
   */
  follow(key, ask) {
    if (this.isPending || key === this.#key) return !this.isPending && !this.#hasFailed;
    this.#key = key;
    this.#hasFailed = false;
    this.isPending = true;
    const fail = (/** @type {unknown} */ error) => {
      this.#hasFailed = true;
      showFailure(error);
    };
    ask()
      .then((answer) => (this.answer = answer), fail)
      .finally(() => {
        this.isPending = false;
        this.#onAnswer();
      });
    return false;
  }
}
