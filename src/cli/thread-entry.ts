/** The built command, which is the entry of its threads too. Run from source, it has no threads. */
export const threadEntry: { url?: URL } = {};
