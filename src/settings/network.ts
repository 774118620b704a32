import { address } from "./fields.ts";

export const networkSettings = {
  CARREL_MONGOD_MIRROR: address("A mirror of MongoDB's download site, from which mongod is then fetched.").optional(),
};
