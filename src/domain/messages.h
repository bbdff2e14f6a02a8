#pragma once

#include <string>
#include <vector>

#include "comm/communicator.h"
#include "domain/piece.h"
#include "model/frame.h"

namespace brisk::domain {

/// For a Blueprint, Piece, State or Frame; a frame leaves its totals behind. Only the same build can read the bytes.
template <class T>
std::string pack(const T& value);
template <class T>
T unpack(const std::string& bytes);

/// The first rank's bytes.
std::string broadcast(Communicator& ranks, std::string bytes);

/// On the first rank, what each rank has given.
template <class Message>
std::vector<Message> collect(Communicator& ranks, Message message) {
    std::vector<Message> messages(ranks.size());
    messages[0] = std::move(message);
    return ranks.deliver(messages);
}

/// Sends each rank its piece, and returns those that came.
std::vector<Piece> deliver_pieces(Communicator& ranks, std::vector<Piece> pieces);

}  // namespace brisk::domain
