/** Questions to start from, which a slide and a task write alike. */
export const QUESTIONS = {
  "A question with options":
    "## Question\n\nWhat do you ask?\n\n- [x] The right option\n  > Why it is right.\n- [ ] A wrong option\n  > Why it is wrong.",
  "A question with a number": "## Question\n\nWhat do you ask?\n\n@number 0.42 ± 0.01\n\nAnswer: How it is worked out.",
  "A question with free text": "## Question\n\nWhat do you ask?\n\n@text\n\nAnswer: What a good answer says.",
};
